export const BASELINE = {
  age: 41,
  sex: 'female',
  cigarettes_per_day: 21,
  minutes_to_first: 5,
  smokes: ['home', 'bar'],
};

export const SURROUNDINGS = {
  smoking_now: false,
  urge: 4,
  affect: 3,
  place: 'work',
  outside: true,
  activity: 'working',
  company: 'alone',
  alcohol: false,
  caffeine: true,
  permitted: false,
};

export const MOMENT = {
  urge: 4,
  stress: 2,
  motivation: 5,
  place: 'work',
  alcohol: false,
  with_smoker: false,
  cigarettes_at_hand: true,
};

export function answersTo(survey, answers, more) {
  return { kind: 'answers', survey, protocolVersion: 1, answers, ...more };
}

export const SMOKE = { kind: 'event', event: 'smoke' };

export const AIDS = { nicotine_replacement: false, vaping: false, medication: false };
