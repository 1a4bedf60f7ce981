import { BASELINE, CONTACTS, PLACES, RIGHTS } from './common.ts';

export const SENSORS_PROTOCOL = `# After Abo-Tabik, Costen and Benn (Scientific Reports, 2026).
format: 1
id: sensors
title: Movement and quitting
${CONTACTS}

eligibility:
  - { id: adult, must_be: true, question: "Are you 18 or older?" }
  - { id: smokes_daily, must_be: true, question: "Do you smoke cigarettes every day?" }
  - { id: will_quit, must_be: true, question: "Are you willing to try to quit in about three weeks?" }

consent:
  version: 1
  information: >
    This study looks at whether the way a phone moves shows when a craving or a cigarette is near.
    For two weeks you smoke as usual and log each cigarette. You then have five days to get ready to
    quit, and for three months after that you log any lapses and cravings.


    ${RIGHTS}
  kinds:
    reports: The cigarettes, lapses and cravings that you log, your answers, and your time zone.
    motion: How your phone moves and, if you set up all-day recording, the light and magnetic field around it. Never your location.

${BASELINE}

baseline_days: 14
quit_window_days: 5
follow_up_days: 90
phases:
  baseline: { log: [smoke], show_risk: false }
  quit_window: { log: [smoke], show_risk: false }
  after_quit: { log: [lapse, craving], after_smoking: lapse, show_risk: false }

surveys:
  check_in:
    title: Your day
    items:
      - { id: logged_all, type: yes_no, question: "Did you log every cigarette today?" }
  craving:
    title: Your craving
    items:
      - { id: urge, type: scale, low: None, high: Very strong, logs_craving: true, question: "How strong is your craving right now?" }
  lapse:
    title: About that moment
    items:
      - id: place
        type: choice
        question: Where were you?
        options: ${PLACES.replaceAll('\n', '\n  ')}

schedules:
  evening: { survey: check_in, trigger: scheduled, at: bedtime, phases: [baseline], expires_minutes: 120 }
  daily_craving: { survey: craving, trigger: random, per_day: 1, phases: [after_quit], expires_minutes: 240 }
`;
