# Makes anchored.mirt.json: mirt's fits of sim_2pl.csv and ratings.csv with some items held at given values.
# The values are last year's estimates as it were: a free fit's, rounded and moved to another scale.
suppressMessages(library(mirt))

fitted <- function(x, itemtype, held, mean, sd) {
  free <- coef(mirt(x, 1, itemtype, verbose = FALSE), simplify = TRUE)$items
  values <- mirt(x, 1, itemtype, pars = "values")
  for (item in held) {
    own <- values$item == item & values$est
    slope <- if (itemtype == "Rasch") 1 else free[item, "a1"] / sd
    for (row in which(own)) {
      name <- values$name[row]
      times <- if (itemtype == "graded" || name == "d") 1 else as.numeric(substring(name, 2, 2))
      values$value[row] <- round(if (name == "a1") slope else free[item, name] - times * slope * mean, 1)
    }
    values$est[own] <- FALSE
  }
  values$est[values$item == "GROUP"] <- TRUE
  fit <- mirt(x, 1, itemtype, pars = values, SE = TRUE, TOL = 1e-9, optimizer = "NR", quadpts = 161,
              technical = list(theta_lim = c(-12, 12), NCYCLES = 20000), verbose = FALSE)
  # The delta method on mirt's covariances.
  estimates <- mod2values(fit)
  covariance <- vcov(fit)
  numbers <- as.integer(sub(".*[.]", "", colnames(covariance)))
  items <- lapply(setNames(nm = colnames(x)), function(item) {
    own <- estimates[estimates$item == item & grepl("^(a1|d[1-9]?)$", estimates$name), ]
    usual <- function(p) c(p[1], -(if (itemtype == "graded") p[-1] else diff(c(0, p[-1]))) / p[1])
    nudged <- function(k) (usual(own$value + 1e-6 * (seq(nrow(own)) == k)) - usual(own$value)) / 1e-6
    places <- match(own$parnum[own$est], numbers)
    errors <- rep(NA, nrow(own))
    if (length(places)) {
      rates <- sapply(which(own$est), nudged)
      errors <- sqrt(diag(rates %*% covariance[places, places, drop = FALSE] %*% t(rates)))
    }
    list(values = usual(own$value), errors = errors)
  })
  group <- coef(fit, printSE = TRUE)$GroupPars
  list(held = held, loglik = logLik(fit), parameters = extract.mirt(fit, "nest"), items = items,
       mean = unname(group[, 1]), variance = unname(group[, 2]))
}

right_or_wrong <- read.csv("sim_2pl.csv")
ratings <- read.csv("ratings.csv")
first <- function(x, count) colnames(x)[seq(count)]
jsonlite::write_json(list(
  rasch = fitted(right_or_wrong, "Rasch", first(right_or_wrong, 4), 0.7, 1),
  `2pl` = fitted(right_or_wrong, "2PL", first(right_or_wrong, 4), -0.8, 1.3),
  pcm = fitted(ratings, "Rasch", first(ratings, 3), -0.5, 1),
  gpcm = fitted(ratings, "gpcm", first(ratings, 3), 0.6, 0.8),
  grm = fitted(ratings, "graded", first(ratings, 2), 1, 1.2)
), "anchored.mirt.json", digits = 6, auto_unbox = TRUE, na = "null", null = "null")
