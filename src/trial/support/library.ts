// The built-in messages. None gives advice on medicines or makes a claim about health. Any may arrive at a
// wrongly judged moment, or before the quit date, so one that assumes something names its cues or stages.
import type { z } from 'zod';
import type { message } from './messages.ts';

type Draft = z.input<typeof message>;
type Own = [name: string, text: string, more?: Pick<Draft, 'cues' | 'stages'>];

function technique(option: string, messages: Own[], shared?: Partial<Draft>): Draft[] {
  return messages.map(([name, text, more]) => ({
    id: `${option}_${name}`,
    option,
    text,
    ...shared,
    ...more,
  }));
}

const DELAY: Own[] = [
  ['five', 'An urge rises, peaks and fades. Give this one five minutes, and see what it does.'],
  ['not_now', 'You do not have to settle anything for ever. “Not now” is enough for now.'],
  [
    'wave',
    'If an urge comes, watch it like a wave. Where in your body is it? Is it still growing, or already easing?',
  ],
  ['song', 'Put on one song that you like, and decide nothing until it has finished.'],
  ['hands', 'Give your hands a small job for a few minutes: wash a cup, sort a drawer, draw something.'],
  ['water', 'Pour a glass of cold water and drink it slowly. Then notice whether anything has shifted.'],
  [
    'name_it',
    'Try saying to yourself, “This is an urge, and it will pass.” You can feel it without acting on it.',
    { cues: ['urge', 'recent_craving'] },
  ],
  [
    'usual_time',
    'This is around a time when you often reached for a cigarette. Fill the next ten minutes with something else.',
    { cues: ['usual_time'] },
  ],
  [
    'drink',
    'A drink can make a cigarette seem like a good idea. Make the next one a soft drink, and give it ten minutes.',
    { cues: ['alcohol'] },
  ],
  [
    'practice',
    'Try a practice run. When you next want a cigarette, wait five minutes first, and notice what the urge does.',
    { stages: ['preparing'] },
  ],
  [
    'one_hour',
    'In the first days, an hour at a time is plenty. Just look after this one.',
    { stages: ['first_days'] },
  ],
  [
    'old_habit',
    'An urge can turn up weeks after you quit. It does not mean that you are back at the start. Let it go by.',
    { stages: ['staying_quit'] },
  ],
];

const BREATHE: Own[] = [
  ['slow', 'Take one minute for yourself. Breathe in gently for four, and out for six.'],
  ['shoulders', 'Let your shoulders drop and your jaw loosen. Now take six slow breaths.'],
  ['hand', 'Rest a hand on your stomach. Feel it rise as you breathe in, and sink as you breathe out.'],
  ['feet', 'Feel your feet on the ground. Stay with that for a few unhurried breaths.'],
  ['count', 'Count five slow breaths. If your mind wanders, that is fine: start again from one.'],
  ['break', 'You can have the break without the cigarette. Stop for a minute, and just breathe.'],
  [
    'stress',
    'When a lot is going on, nothing has to be solved in the next minute. Spend it on slow breaths.',
    { cues: ['stress'] },
  ],
  [
    'through',
    'There is no need to fight an urge. Breathe slowly, and let it be there until it moves on.',
    { cues: ['urge', 'recent_craving'] },
  ],
  [
    'restless',
    'Many people feel restless or short-tempered in the first days. Be gentle with yourself, and take a slow minute.',
    { stages: ['first_days'] },
  ],
  [
    'learn',
    'Slow breathing is easier in a hard moment if you have tried it in a calm one. Have a go now.',
    { stages: ['preparing'] },
  ],
];

const LEAVE: Own[] = [
  ['walk', 'If you can, take a short walk. To the end of the street or the corridor is far enough.'],
  ['room', 'A change of scene can loosen a habit. Try another room, or another seat, for a few minutes.'],
  [
    'smoke_free',
    'Think of somewhere nearby where you never smoke. Could you spend the next ten minutes there?',
  ],
  ['company', 'Find someone who is on your side, in person or by phone. You can talk about anything at all.'],
  ['stretch', 'Move a little, in whatever way suits you. Stretch, go to a window, or put the kettle on.'],
  [
    'smoker',
    'It is hard to be near someone who is smoking. It is fine to say “Back in a minute” and step away.',
    { cues: ['smoker'] },
  ],
  [
    'cigarettes',
    'If cigarettes are within reach, put some distance between you and them. Even another room buys you time.',
    { cues: ['cigarettes'] },
  ],
  [
    'night_out',
    'If you are out for a drink, stay where nobody can smoke, and keep close to someone who does not.',
    { cues: ['alcohol'] },
  ],
  [
    'place',
    'Some places bring smoking to mind all by themselves. If this is one, try somewhere else for a while.',
    { cues: ['place'] },
  ],
  [
    'stress',
    'If things are tense, step out of the situation for two minutes. You can come back to it afterwards.',
    { cues: ['stress'] },
  ],
  [
    'clear_out',
    'Before your quit day, choose one place to make smoke-free, and clear the lighters and ashtrays out of it.',
    { stages: ['preparing'] },
  ],
];

const PLAN: Own[] = [
  ['yours', 'Could you try your own plan now? You wrote: “{my_plan}”'],
  ['first_step', 'Take just the smallest first step of the plan that you made: “{my_plan}”'],
  [
    'if_then',
    'Finish this sentence, and say it to yourself twice: “If I want a cigarette in the next hour, then I will…”',
  ],
  ['ahead', 'Look at the next few hours. Which moment will be hardest, and what will you do when it comes?'],
  [
    'pocket',
    'Keep something handy for your hands or mouth: a pen, a mint, a bottle of water. If an urge comes, reach for that.',
  ],
  [
    'person',
    'Choose one person now. If an urge gets strong, send them a message before you do anything else.',
  ],
  [
    'offer',
    'Have your answer ready. If someone offers you a cigarette, you will say, “No thanks, I am quitting.”',
    { cues: ['smoker', 'alcohol'] },
  ],
  [
    'routine',
    'If a meal, a coffee or a break usually ends with a cigarette, decide now what will end it today.',
    { cues: ['usual_time'] },
  ],
  [
    'stress',
    'Make a plan for stress: “If I feel wound up, then I will…” Choose something that takes under two minutes.',
    { cues: ['stress'] },
  ],
  [
    'first_morning',
    'Picture the first morning of your quit. What will you do at the moment when you would usually light up?',
    { stages: ['preparing'] },
  ],
  [
    'just_one',
    'The thought “just one” may visit, even now. Decide today what you will say back to it.',
    { stages: ['staying_quit'] },
  ],
];

const REASONS: Own[] = [
  ['yours', 'In your own words, this is why you are quitting: “{my_reason}”'],
  ['picture', 'Take a moment to picture what this is for. You told us: “{my_reason}”'],
  [
    'low',
    'Motivation comes and goes, and that is normal. On the day you joined, you wrote: “{my_reason}”',
    { cues: ['motivation'] },
  ],
  ['who', 'Who will be glad that you are doing this? Keep them in mind for a moment. It can be you.'],
  ['money', 'Think of one thing that you would like to buy with the money that went on cigarettes.'],
  ['not_miss', 'Name one thing about smoking that you will not miss.'],
  ['year', 'Imagine an ordinary day, a year from now, without cigarettes. What is the best part of it?'],
  [
    'flat',
    'You do not have to feel keen to keep going. What first made you want to quit?',
    { cues: ['motivation'] },
  ],
  [
    'tonight',
    'Think ahead to tonight, and how it will feel to have got through this moment without smoking.',
    { stages: ['first_days', 'staying_quit'] },
  ],
  [
    'noticed',
    'What is one thing, however small, that you have liked about not smoking?',
    { stages: ['staying_quit'] },
  ],
];

const RECOVER: Own[] = [
  [
    'not_undone',
    'A slip does not undo the work that you have done. Your next smoke-free hour can start now.',
  ],
  ['friend', 'What would you say to a friend who had slipped? You deserve the same kindness.'],
  [
    'learn',
    'Think back to the last cigarette, with curiosity. What led up to it, and what could you try next time?',
  ],
  ['today', 'There is no need to wait for tomorrow to start again. The rest of today still counts.'],
  [
    'rest',
    'If there are any cigarettes left, you do not have to finish them. You could get rid of them now.',
    { cues: ['cigarettes', 'recent_lapse'] },
  ],
  [
    'talk',
    'Many people who quit have slips on the way. If you would like to talk it over, the quitline is under Help.',
  ],
  ['reason', 'Your reason is as good now as it was before the slip: “{my_reason}”'],
];

export const MESSAGE_LIBRARY: Draft[] = [
  ...technique('delay', DELAY),
  ...technique('breathe', BREATHE, { exercise: 'breathing' }),
  ...technique('leave', LEAVE),
  ...technique('plan', PLAN),
  ...technique('reasons', REASONS),
  ...technique('recover', RECOVER, { stages: ['after_lapse'] }),
];
