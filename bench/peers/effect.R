# usage: Rscript effect.R <csv> <wcls or emee>
arguments <- commandArgs(trailingOnly = TRUE)
estimator <- getExportedValue("MRTAnalysis", arguments[2])
fit <- estimator(
  data = read.csv(arguments[1]), id = "participant", outcome = "outcome", treatment = "treated",
  rand_prob = "probability", availability = "available", numerator_prob = 0.5,
  moderator_formula = ~home, control_formula = ~ home + risk, verbose = FALSE
)
effect <- summary(fit)$causal_excursion_effect
cat(sprintf('{"effects": [{"estimate": %.12f, "se": %.12f}]}', effect[1, "Estimate"], effect[1, "StdErr"]))
