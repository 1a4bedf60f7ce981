// Parts that the ready protocols share, as YAML. The wording is a draft for an ethics committee.

export const CONTACTS = `currency: GBP
contacts: # Replace these with your own team's and your country's.
  team: Ask the person who gave you your invitation.
  quitline: { name: National Smokefree Helpline (England), phone: "0300 123 1044" }
  crisis:
    - { name: Emergency services (UK), phone: "999" }
    - { name: Samaritans (UK and Ireland), phone: "116 123" }`;

export const RIGHTS = `Taking part is your choice. At any time you can stop the prompts, withdraw, or have
    everything erased, all from the app. The study team sees your data under a code, not your name.
    Nobody watches it live, and the app is no substitute for medical care.`;

export const PLACES = `[
        { id: home, label: At home }, { id: work, label: At work or school }, { id: vehicle, label: In a vehicle },
        { id: visiting, label: At someone else’s home }, { id: bar, label: At a bar or restaurant },
        { id: shop, label: At a shop }, { id: street, label: In a street or park }, { id: other, label: Somewhere else } ]`;

export const BASELINE = `baseline:
  - { id: age, type: number, min: 18, max: 110, question: "How old are you?" }
  - id: sex
    type: choice
    optional: true
    question: What is your sex?
    options: [{ id: female, label: Female }, { id: male, label: Male }, { id: other, label: Another }]
  # These two give the Heaviness of Smoking Index.
  - { id: cigarettes_per_day, type: number, min: 0, max: 120, question: "How many cigarettes do you smoke on a usual day?" }
  - { id: minutes_to_first, type: number, min: 0, max: 1440, question: "How many minutes after waking do you smoke the first?" }
  # This gives the money saved.
  - { id: pack_price, type: number, min: 0, max: 100000, optional: true, question: "What do 20 cigarettes cost you?" }
  - id: smokes
    type: choices
    question: Where do you usually smoke?
    options: ${PLACES}`;
