# Writes mixed.csv, and statistics.json with what R makes of it and of other simulated files. Run it in this folder.
suppressMessages({library(mirt); library(psych)})
set.seed(25)
# Items with 2, 3 and 5 categories. q4 is reversed, and q2 and q7 are harder in the south.
group <- rep(c("north", "south"), c(500, 400))
theta <- rnorm(900, ifelse(group == "south", -0.3, 0))
sizes <- c(2, 2, 2, 3, 3, 5, 5, 2, 3, 2)
mixed <- sapply(seq_along(sizes), function(i) {
  own <- theta - sin(2.4 * i) - 0.6 * (i %in% c(2, 7)) * (group == "south")
  hidden <- (0.9 + i / 10) * own + rlogis(900)
  findInterval(if (i == 4) -hidden else hidden, 1.3 * (seq_len(sizes[i] - 1) - sizes[i] / 2))
})
colnames(mixed) <- paste0("q", seq_along(sizes))
mixed[sample(length(mixed), 150)] <- NA
write.csv(data.frame(group, mixed), "mixed.csv", row.names = FALSE, quote = FALSE, na = "")
whole <- complete.cases(mixed)

classical <- function(x) {
  found <- suppressMessages(suppressWarnings(alpha(x, warnings = FALSE)))
  factor <- fa(x, 1)
  list(alpha = found$total$raw_alpha, alpha_if_dropped = found$alpha.drop$raw_alpha,
       item_rest = found$item.stats$r.drop, mean = found$item.stats$mean,
       omega = suppressMessages(suppressWarnings(omega(x, 1, flip = FALSE, plot = FALSE)))$omega.tot,
       factor = c(factor$loadings), eigenvalues = factor$e.values, component1 = c(principal(x)$loadings))
}

of_fit <- function(x, type, model = 1) {
  fit <- mirt(x, model, type, TOL = 1e-6, verbose = FALSE, technical = list(NCYCLES = 20000))
  persons <- personfit(fit)[1:20, ]
  found <- list(lz = persons$Zh, infit = persons$infit, outfit = persons$outfit,
                q3 = unname(residuals(fit, "Q3", verbose = FALSE)[1, ]))
  if (anyNA(x)) return(found)
  items <- itemfit(fit)
  c(found, list(s_x2 = items$S_X2, s_x2_df = items$df.S_X2), global(fit))
}
global <- function(fit) {
  found <- M2(fit, type = "C2")
  list(m2 = found$M2, df = found$df, rmsea = found$RMSEA, cfi = found$CFI, srmsr = found$SRMSR)
}

mantel_haenszel <- function(x, group) {
  sums <- rowSums(x)
  kept <- sums %in% names(which(table(sums) > 1))
  tests <- lapply(as.data.frame(x[kept, ]), function(own) mantelhaen.test(table(group[kept], -own, sums[kept])))
  list(odds_ratio = unname(sapply(tests, function(own) own$estimate)),
       p = unname(sapply(tests, function(own) own$p.value)),
       se = unname(sapply(tests, function(own) diff(log(own$conf.int)) / 2 / qnorm(0.975))))
}

pilot <- read.csv("pilot.csv")
choices <- na.omit(read.csv("choices.csv", na.strings = ""))
right <- (as.matrix(choices[-1]) == "A") * 1
# The priors of docs/methods.md.
one_c <- "F = 1-8
  PRIOR = (1-8, a1, norm, 1.3, 1.2), (1-8, d, norm, 0, 5), (1, g, norm, -1.3863, 1)
  CONSTRAIN = (1-8, g)"
in_groups <- multipleGroup(right, 1, choices$group, TOL = 1e-6, verbose = FALSE,
                           invariance = c("slopes", "intercepts", "free_means", "free_var"))
jsonlite::write_json(list(
  classical = list(pilot = classical(pilot), mixed = classical(mixed[whole, ]), gaps = classical(mixed)),
  fits = list(
    "pilot 2pl" = of_fit(pilot, "2PL"), "pilot rasch" = of_fit(pilot, "Rasch"),
    "right 3pl" = of_fit(right, "3PL", one_c), "ratings grm" = of_fit(na.omit(read.csv("ratings.csv")), "graded"),
    "mixed grm" = of_fit(mixed[whole, ], ifelse(sizes == 2, "2PL", "graded")),
    "mixed gpcm" = of_fit(mixed[whole, ], "gpcm"),
    "mixed nominal" = of_fit(mixed[whole, ], ifelse(sizes == 2, "2PL", "nominal")),
    "gaps gpcm" = of_fit(mixed, "gpcm")
  ),
  groups = global(in_groups)[c("m2", "df", "rmsea")],
  mantel_haenszel = mantel_haenszel(right, choices$group)
), "statistics.json", auto_unbox = TRUE, digits = I(6))
