// What simulated members write. `#` stands for their length of abstinence, and `%` for a small number.

export const PHRASES = {
  greeting: ['Hi all.', 'Hello everyone.', 'Morning.', 'Just checking in.', 'Quick one.', 'Back again.'],
  topic: [
    'Coffee in the morning is the hard part for me.',
    'Work has been stressful and the breaks feel strange.',
    'Does anyone else sleep badly?',
    'I read that a walk after dinner helps.',
    'Driving is a big trigger for me.',
    'There is a party on Saturday and I am nervous about the drinks.',
    'The money adds up faster than I thought.',
    'My kids keep asking about it.',
    'What do people think of patches against gum?',
    'I smoked for % years.',
    'My sister has been smoke free for % months.',
  ],
  /** Written by smokers and abstainers alike. */
  vague: [
    'This is so hard.',
    'I could use some support.',
    'Wish me luck.',
    'I keep thinking about cigarettes.',
  ],
  counting: [
    '# smoke free!',
    'I quit # ago.',
    '# today.',
    'It has been # since my last cigarette.',
    "I haven't smoked in #.",
  ],
  abstinent: [
    'Still going strong without them.',
    'The cravings come less often now.',
    'I can smell and taste things again.',
    'So glad that I stopped.',
  ],
  preparing: [
    'I want to quit but I am scared.',
    'I still smoke about % a day.',
    'My quit date is in % days.',
    'How do I even start?',
    'I need to stop before winter.',
  ],
  relapsed: ['I relapsed after % weeks.', 'I caved and bought a pack.', 'I am smoking again and I hate it.'],
  /** By what the thread's first post shows. */
  replies: {
    quit: [
      'Congrats, that is wonderful!',
      'Congratulations on your % days.',
      'Well done, keep it up.',
      'So proud of you.',
    ],
    smoking: [
      'You can do this.',
      'Pick a date and tell us.',
      'Do not be hard on yourself.',
      'Every try teaches you something.',
    ],
    unclear: [
      'Thanks for sharing.',
      'Good question.',
      'I wondered about that too.',
      'Interesting, thank you.',
    ],
  },
};
