import { counted } from '../../core/text.ts';
import type { Group } from '../../evaluation/report/tables.ts';
import { USUAL_DIMENSIONS } from './features/paragraph-vectors.ts';
import { ENCODER_EPOCHS, ENCODER_FOLDS, INNER_FOLDS } from './fit.node.ts';
import type { PostMetrics } from './metrics.node.ts';
import { membersOf, RECIPES } from './models.ts';
import { type Split, usesEncoder } from './options.ts';

export function groupOf(split: Split): Group {
  return split === 'thread' ? { one: 'a thread', many: 'threads' } : { one: 'an author', many: 'authors' };
}

export function splitPhrase({ split, folds }: PostMetrics['settings']): string {
  return `${folds} folds ${split === 'random' ? 'at random' : `by ${split}`}`;
}

/** The method in words, as rows of a table. */
export function methodRows({ settings, models }: PostMetrics): [string, string][] {
  const { label, retrospective, minAuthors, protocol, split, degree = 1, epochs = ENCODER_EPOCHS } = settings;
  const names = Object.keys(models);
  const paper = protocol === 'paper';
  const classic = names.some((name) => RECIPES[name]?.isClassic);
  const assumed = (step: string): string => (paper ? `Assumed: ${step.toLowerCase()}` : step);
  const { many } = groupOf(split);
  const rows: [applies: boolean, step: string, text: string][] = [
    [true, 'Task', label ? `The column ${label}: 1 against 0.` : 'Quit against smoking or unclear.'],
    [
      true,
      'Split',
      `${splitPhrase(settings)}. Vocabulary, selection and calibration see training posts only, and a word needs ${counted(minAuthors, 'author')}. A post with no author is its own group.`,
    ],
    [
      true,
      'Context',
      `An author’s tenure, posts and visits are as of the post. Its neighbours are ${retrospective ? 'all the other posts of its thread, later ones too' : 'the earlier posts of its thread'}.`,
    ],
    [
      names.flatMap(membersOf).includes('linear'),
      'linear',
      'Logistic regression on TF-IDF of words, pairs of words and four-letter pieces, the lexicon’s phrases, any stated length of abstinence, and the context.',
    ],
    [
      usesEncoder(names),
      'encoder',
      `A pretrained BERT, fine-tuned for ${counted(epochs, 'epoch')} on 128 word pieces from the start and end of each post. “encoder” is the mean of its log-odds and those of linear; “encoder-alone” is the network by itself.`,
    ],
    [
      classic,
      assumed('Features'),
      `Unigrams are counts of Porter stems. Doc2Vec is a distributed bag of words in ${settings.dimensions ?? USUAL_DIMENSIONS} dimensions, trained in each fold. A neighbour counts once for each training post that it is a neighbour of, and half a use is added to both sides of the between-class ratio.`,
    ],
    [
      classic,
      assumed('Learners'),
      `Weka’s default settings: normal naive Bayes, logistic regression with next to no ridge, C4.5 pruned at 25%, an SVM with C = 1 and degree ${degree}, and ten rounds of boosting.`,
    ],
    [
      true,
      'Calibration',
      paper
        ? 'None. The SVM says only yes or no, so its AUC is its balanced accuracy.'
        : `Platt scaling on ${INNER_FOLDS} inner folds of ${many}${usesEncoder(names) ? `; for the encoder, on the one in ${ENCODER_FOLDS} that it was not trained on` : ''}.`,
    ],
  ];
  return rows.flatMap(([applies, step, text]) => (applies ? [[step, text] as [string, string]] : []));
}
