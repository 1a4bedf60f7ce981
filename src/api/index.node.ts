export { type ErrorCode, UnlitError } from '../core/errors.ts';
export type { RunHooks } from '../core/progress.ts';
export type { ModelFigures } from '../evaluation/summary.ts';
export type { Verdict } from '../evaluation/verdict.ts';
export type { PhotoFeatures } from '../signals/photos/features.node.ts';
export type { PhotoMetrics } from '../signals/photos/metrics.node.ts';
export type { PhotoScore } from '../signals/photos/predict.node.ts';
export type { PhotoCard } from '../signals/photos/train.node.ts';
export type { Recommendations, Timeline } from '../signals/posts/authors.node.ts';
export type { PostMetrics } from '../signals/posts/metrics.node.ts';
export type { PostScore } from '../signals/posts/predict.node.ts';
export { type Lexicon, SMOKING_LEXICON } from '../signals/posts/text/lexicon.ts';
export type { PostCard } from '../signals/posts/train.node.ts';
export type { SignalName } from '../signals/registry.node.ts';
export type { RiskMetrics } from '../signals/risk/metrics.node.ts';
export type { RiskScore } from '../signals/risk/predict.node.ts';
export type { RiskCard } from '../signals/risk/train.node.ts';
export type { SensorMetrics } from '../signals/sensors/metrics.node.ts';
export type { SensorScore } from '../signals/sensors/predict.node.ts';
export type { SensorCard } from '../signals/sensors/train.node.ts';
export type { Metrics, ModelCard } from '../signals/signal.node.ts';
export type { ImportSummary } from '../study/importers/forum-files.node.ts';
export type { RecordsSummary } from '../study/importers/importer.ts';
export { check, type PersonSummary, type StudySummary } from './check.node.ts';
export { type ImportFormat, type ImportOptions, importStudy } from './import.node.ts';
export { type FeatureOptions, type PersonaliseOptions, personalise, photoFeatures } from './photos.node.ts';
export {
  abstinentDays,
  type RecommendOptions,
  recommend,
  type TimelineOptions,
  timelines,
} from './posts.node.ts';
export * from './replay/index.node.ts';
export {
  type EvaluateOptions,
  evaluate,
  type Prediction,
  type PredictOptions,
  predict,
  type TrainOptions,
  toCsv,
  train,
} from './signals.node.ts';
export { type SimulateOptions, simulate } from './simulate.node.ts';
export * from './trial/index.node.ts';
