import { BASELINE, CONTACTS, PLACES, RIGHTS } from './common.ts';

export const PHOTOS_PROTOCOL = `# After Engelhard et al. (JMIR, 2021).
format: 1
id: photos
title: Places and smoking
${CONTACTS}

eligibility:
  - { id: adult, must_be: true, question: "Are you 18 or older?" }
  - { id: smokes_daily, must_be: true, question: "Do you smoke cigarettes every day?" }

consent:
  version: 1
  information: >
    This study looks at how surroundings go with smoking. For 14 days you smoke as usual. Six times a
    day, and with each cigarette, you photograph where you are and answer a few questions.


    ${RIGHTS}
  kinds:
    reports: The cigarettes that you log, your answers, and your time zone.
    photo_features: >
      A list of numbers that your phone works out from each photo. The photo itself stays on your
      phone, but the numbers show what kind of place it was.
    # To collect the photos too, describe that here as "photos" and set privacy.upload_photos.

privacy: { upload_photos: false }

${BASELINE}

baseline_days: 14
follow_up_days: 0
phases:
  baseline: { log: [smoke], after_smoking: surroundings, show_risk: false }

surveys:
  surroundings:
    title: Where you are
    photo:
      location: place
      smoking: { item: smoking_now, yes: [true] }
      craving: { item: urge, yes: [4, 5] }
      permitted: { item: permitted, yes: [true] }
      outside: { item: outside, yes: [true] }
    items:
      - { id: smoking_now, type: yes_no, question: "Are you smoking now?" }
      - { id: urge, type: scale, low: None, high: Very strong, question: "How strong is your urge to smoke?" }
      - { id: affect, type: scale, low: Very bad, high: Very good, question: "How do you feel?" }
      - id: place
        type: choice
        question: Where are you?
        options: ${PLACES.replaceAll('\n', '\n  ')}
      - { id: outside, type: yes_no, question: "Are you outside?" }
      - id: activity
        type: choice
        question: What are you doing?
        options: [
          { id: working, label: Working or studying }, { id: chores, label: Chores or errands }, { id: eating, label: Eating or drinking },
          { id: travelling, label: Travelling }, { id: socialising, label: Socialising }, { id: relaxing, label: Relaxing },
          { id: other, label: Something else } ]
      - id: company
        type: choice
        question: Who is with you?
        options: [{ id: alone, label: Nobody }, { id: smokers, label: Someone who smokes }, { id: others, label: Only people who do not smoke }]
      - { id: alcohol, type: yes_no, question: "Have you had alcohol in the last hour?" }
      - { id: caffeine, type: yes_no, question: "Have you had caffeine in the last hour?" }
      - { id: permitted, type: yes_no, question: "Is smoking allowed here?" }

schedules:
  daytime: { survey: surroundings, trigger: random, per_day: 6, phases: [baseline], expires_minutes: 60 }
`;
