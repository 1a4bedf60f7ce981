import { range } from '../core/numbers.ts';

/** Below this many points, comparing with each is quicker than splitting. */
const LEAF = 16;

type Node = Int32Array | { axis: number; cut: number; below: Node; above: Node };

function widestAxis(points: readonly Float64Array[], members: Int32Array): number {
  const spreads = Array.from(points[0], (_, axis) => {
    let total = 0;
    let squares = 0;
    for (const member of members) {
      total += points[member][axis];
      squares += points[member][axis] ** 2;
    }
    return squares - total ** 2 / members.length;
  });
  return spreads.indexOf(Math.max(...spreads));
}

function split(points: readonly Float64Array[], members: Int32Array): Node {
  if (members.length <= LEAF) return members;
  const axis = widestAxis(points, members);
  members.sort((a, b) => points[a][axis] - points[b][axis]);
  const half = members.length >> 1;
  const cut = points[members[half]][axis];
  return {
    axis,
    cut,
    below: split(points, members.subarray(0, half)),
    above: split(points, members.subarray(half)),
  };
}

/** Returns a search, by a k-d tree, for a point's nearest other point. Of equally near ones it finds the first. */
export function nearestAmong(points: readonly Float64Array[]): (index: number) => number {
  const root = split(points, range(points.length));
  return (index) => {
    const own = points[index];
    let nearest = -1;
    let least = Number.POSITIVE_INFINITY;
    const visit = (node: Node): void => {
      if (node instanceof Int32Array) {
        for (const other of node) {
          let distance = 0;
          for (let i = 0; i < own.length; i++) distance += (own[i] - points[other][i]) ** 2;
          if (other === index || distance > least || (distance === least && other > nearest)) continue;
          nearest = other;
          least = distance;
        }
        return;
      }
      const gap = own[node.axis] - node.cut;
      visit(gap < 0 ? node.below : node.above);
      if (gap ** 2 <= least) visit(gap < 0 ? node.above : node.below);
    };
    visit(root);
    return nearest;
  };
}
