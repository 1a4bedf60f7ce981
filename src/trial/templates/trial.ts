import { BASELINE, CONTACTS, PLACES, RIGHTS } from './common.ts';

const AIDS = [
  '- { id: nicotine_replacement, type: yes_no, question: "In the last 7 days, have you used nicotine replacement, such as patches or gum?" }',
  '- { id: vaping, type: yes_no, question: "In the last 7 days, have you vaped?" }',
  '- { id: medication, type: yes_no, question: "In the last 7 days, have you taken a medicine to help you stop smoking?" }',
];

export const TRIAL_PROTOCOL = `# A micro-randomised trial: does a message at a risky moment lower smoking in the next hour?
# Settle everything here before anyone quits. After the first randomisation a change is an amendment.
format: 1
id: trial
title: Support at the right moment
${CONTACTS}

eligibility:
  - { id: adult, must_be: true, question: "Are you 18 or older?" }
  - { id: smokes_daily, must_be: true, question: "Do you smoke cigarettes every day?" }
  - { id: will_quit, must_be: true, question: "Are you willing to try to quit in about a week?" }

consent:
  version: 1
  # Keep this true to the settings below. With a control arm, add that half of those who join get no messages.
  information: >
    This study tests whether a short message at a hard moment helps people not to smoke. We do not
    know yet whether it does.


    For a week you smoke as usual and log each cigarette. You then quit, and the study goes on for 13
    weeks. Three times a day, and each evening, the app asks a few questions. It asks how you are
    getting on 4 and 12 weeks after your quit date.


    After you quit, a computer uses your answers and other data to estimate when you are most likely to
    smoke. At up to four such moments a day it decides by chance, like tossing a coin, whether to send
    you a message. So at some hard moments no message will come, and silence does not mean that you are
    safe from smoking. An hour later the app asks whether you smoked, either way. Help that you ask for
    in the app is always given, and you may use any other help to quit.


    If you tell us that you feel very low or have had unwanted effects, the app shows who you can call and
    the study team is told. They may not see it for some time.


    ${RIGHTS}
  kinds:
    reports: The cigarettes, lapses and cravings that you log, your answers, the messages that you open and rate, and your time zone.
    motion: How your phone moves and, if you set up all-day recording, the light and magnetic field around it. Never your location.
    # forum: What you write in our forum under the name that you tell us, read by a model to judge when you may need support.

${BASELINE}
  ${AIDS.join('\n  ')}
  # Some messages quote these two back to the person.
  - { id: my_reason, type: text, optional: true, question: "In a few words, what is your main reason to quit? The study team can read this, so leave out names." }
  - { id: my_plan, type: text, optional: true, question: "In a few words, what will you do instead when you want a cigarette?" }

baseline_days: 7
quit_window_days: 0
follow_up_days: 91
phases:
  # Showing risk would be a second intervention, given to everyone.
  baseline: { log: [smoke], show_risk: false }
  quit_window: { log: [smoke], show_risk: false }
  after_quit: { log: [lapse, craving], show_risk: false }

surveys:
  # The risk score reads these items by their ids.
  moment:
    title: Right now
    items:
      - { id: urge, type: scale, low: None, high: Very strong, question: "How strong is your urge to smoke?" }
      - { id: stress, type: scale, low: Not at all, high: Very, question: "How stressed do you feel?" }
      - { id: motivation, type: scale, low: Not at all, high: Very, question: "How motivated are you not to smoke?" }
      - { id: alcohol, type: yes_no, question: "Have you had alcohol in the last hour?" }
      - { id: with_smoker, type: yes_no, question: "Are you with someone who is smoking?" }
      - { id: cigarettes_at_hand, type: yes_no, question: "Could you easily get a cigarette now?" }
      - id: place
        type: choice
        question: Where are you?
        options: ${PLACES.replaceAll('\n', '\n  ')}
  # A message opens the app, so people log more after one. This is asked with or without a message.
  outcome:
    title: One quick question
    items:
      - { id: smoked, type: yes_no, question: "Did you smoke, even a puff, between {since} and {until}?" }
  evening:
    title: Your day
    items:
      - { id: mood, type: scale, low: Very low, high: Very good, question: "How has your mood been today?" }
  follow_up:
    title: How you are getting on
    items:
      - { id: smoked_7_days, type: yes_no, question: "Have you smoked, even a puff, in the last 7 days?" }
      # Keep this wording in step with grace_days.
      - { id: smoked_since_grace, type: yes_no, question: "Leaving out the first two weeks after your quit date, have you smoked at all since you quit?" }
      ${AIDS.join('\n      ')}
      - { id: side_effects, type: yes_no, question: "Have you had any unwanted effects from quitting, from anything you take for it, or from this app?" }
      - { id: side_effects_detail, type: text, optional: true, question: "If you have, what were they?" }

schedules:
  daytime: { survey: moment, trigger: random, per_day: 3, phases: [baseline, quit_window, after_quit], expires_minutes: 60 }
  bedtime: { survey: evening, trigger: scheduled, at: bedtime, phases: [baseline, quit_window, after_quit], expires_minutes: 120 }

intervention:
  phases: [after_quit]
  decision_points: { every_minutes: 60, after_surveys: [moment] }
  # Both count every randomisation, with or without a message.
  availability: { min_gap_minutes: 120, daily_cap: 4 }
  # About this many of each person's riskiest moments a day are randomised. \`unlit replay\` tries other rules.
  alerts_per_day: 3
  # Of a message at each of them. \`unlit power\` says how many people that needs.
  probability: 0.5
  options: [delay, breathe, leave, plan, reasons, recover]
  outcome: { survey: outcome, item: smoked, window_minutes: 60, expires_minutes: 60 }
  # With true, half the people get no messages. Only that can show an effect on staying quit, and it
  # halves the numbers for the effect on the next hour.
  control_arm: false
  # Name the primary analysis before you see any outcome.
  analysis: { moderators: [], controls: [risk] }
  # To use your own messages in place of the built-in ones, list them as "messages".

# Days after the quit date. Whoever does not answer counts as smoking.
follow_ups: { survey: follow_up, days: [28, 84], open_days: 7, grace_days: 14 }

alerts:
  # Name the staff who will act on it, as they sign in, and agree with them how soon.
  - { survey: evening, item: mood, answers: [1], notify: [coordinator] }
  # Staff see no follow-up answers while the trial is blinded, so this is how they hear of side effects.
  - { survey: follow_up, item: side_effects, answers: [true], notify: [coordinator] }
`;
