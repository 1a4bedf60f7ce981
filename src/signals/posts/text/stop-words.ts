/** English function words, without apostrophes. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those each every either neither some any all both few many much more most other
  another such own same i me my mine myself im ive id we us our ours ourselves weve you your yours yourself
  yourselves youre youve youll youd he him his himself hes she her hers herself shes it its itself they them their
  theirs themselves theyre theyve who whom whose which what when where why how thats theres whats am is are was
  were be been being have has had having do does did doing will would shall should can could may might must isnt
  arent wasnt werent havent hasnt hadnt dont doesnt didnt wont wouldnt shouldnt cant cannot couldnt and or but nor
  so yet if then than because as while until although though about above after against along among around at
  before behind below between by down during for from in into of off on onto out over through to towards under up
  upon with within again also ever here there just no not now once only too very`.split(/\s+/),
);
