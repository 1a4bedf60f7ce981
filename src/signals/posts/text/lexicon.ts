export const CUES = [
  'first_person',
  'other_people',
  'praise',
  'using',
  'stopping',
  'abstinent',
  'withdrawal',
  'relapse',
  'preparing',
  'community',
  'day_counters',
] as const;
export type Cue = (typeof CUES)[number];

export const DAYS_IN = { minute: 1 / 1440, hour: 1 / 24, day: 1, week: 7, month: 30.4375, year: 365.25 };
export type Unit = keyof typeof DAYS_IN;
export const UNITS = Object.keys(DAYS_IN) as Unit[];

/** Lists of phrases. Letter case and apostrophes do not matter, and the longest phrase that fits wins. */
export type Lexicon = Record<Cue | Unit, string[]>;

function phrases(text: string): string[] {
  return text.split(/,\s*/);
}

export const SMOKING_LEXICON: Lexicon = {
  first_person: phrases("i, me, my, mine, myself, i'm, i've, i'll, i'd"),
  other_people: phrases(`you, your, yours, you're, you've, you'll, ur, he, he's, his, she, she's, her, they,
    they've, their, someone, anyone, people, my friend, a friend, my wife, my husband, my partner, my boyfriend,
    my girlfriend, my bf, my gf, my mom, my mum, my mother, my dad, my father, my brother, my sister, my son,
    my daughter, my grandma, my grandpa, my uncle, my aunt, my coworker, my colleague, my boss, mom, mum, dad`),
  praise: phrases(
    'congrats, congratulations, congratz, grats, well done, good job, great job, way to go, proud of you',
  ),
  using: phrases(`smoke, smokes, smoked, smoking, smoker, cigarette, cigarettes, cig, cigs, ciggy, ciggies,
    fags, tobacco, nicotine, nic, puff, drag, pack, packs, vape, vaped, vaping, habit, addiction, addicted`),
  stopping:
    phrases(`quit, quitted, quitting, quiting, stopped, stoped, stopping, gave up, given up, giving up,
    kicked, put down`),
  abstinent:
    phrases(`smokefree, smokeless, smober, sober, clean, abstinent, cold turkey, non smoker, nonsmoker,
    ex smoker, of freedom, streak`),
  withdrawal:
    phrases(`withdrawal, withdrawals, withdrawl, craving, cravings, urge, urges, brain fog, irritable,
    insomnia, symptoms, side effects, tempted, temptation, get easier, get better, gets easier, gets better`),
  relapse:
    phrases(`relapse, relapsed, lapsed, slipped, slip up, caved, gave in, blew it, failed, started again,
    smoking again, smoked again, started back, back to smoking, bought a pack, off the wagon, messed up,
    screwed up, fucked up, picked it back up`),
  preparing: phrases(`want to quit, wanna quit, want to stop, need to quit, need to stop, have to quit,
    have to stop, going to quit, gonna quit, going to stop, plan to quit, planning to quit, planning on,
    ready to quit, about to quit, will quit, should quit, can't quit, can't stop, how to quit, how to stop,
    how do i, thinking of quitting, thinking about quitting, quitting tomorrow, last pack, cut down,
    cutting down, cutting back, still smoke, still smoking, currently smoke, i smoke`),
  community:
    phrases(`not one puff, nope, sinao, quit date, quit day, quitversary, milestone, hell week, heck week,
    no man's land, nml, freedom train, nicodemon, triple digits, comma club, badge, pledge`),
  day_counters: phrases('dof'),
  minute: phrases('minute, minutes, min, mins'),
  hour: phrases('hour, hours, hr, hrs, h'),
  day: phrases('day, days, d'),
  week: phrases('week, weeks, wk, wks, w'),
  month: phrases('month, months, mo, mos, mth, mths'),
  year: phrases('year, years, yr, yrs'),
};
