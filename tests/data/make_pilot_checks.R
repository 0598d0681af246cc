# Writes pilot.mirt.json. pilot.csv is simulated: q3 misleads the able, and q9 partly copies q6.
library(mirt)
x <- read.csv("pilot.csv")
fit <- mirt(x, 1, "2PL", verbose = FALSE)
q3 <- residuals(fit, type = "Q3", verbose = FALSE)
found <- list(
  item_rest = itemstats(x)$itemstats$total.r_if_rm,
  s_x2_p = itemfit(fit, "S_X2")$p.S_X2,
  q3 = q3[upper.tri(q3)],
  reliability = empirical_rxx(fscores(fit, full.scores.SE = TRUE))
)
lists <- sapply(found, function(values) paste(signif(values, 6), collapse = ", "))
writeLines(c("{", paste0('"', names(found), '": [', lists, "]", c(",", ",", ",", "")), "}"), "pilot.mirt.json")
