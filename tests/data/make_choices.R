# Writes simulated multiple-choice answers of two groups, and what R mirt makes of them. Run it in this folder.
suppressMessages(library(mirt))
set.seed(5)
persons <- 2000
items <- 8
group <- rep(c("north", "south"), each = persons / 2)
theta <- c(rnorm(persons / 2, -0.4, 0.8), rnorm(persons / 2, 0.4, 1))
a <- rep(c(1.2, 2.2, 1.6, 1.9), 2)
b <- seq(-1.2, 1.2, length.out = items)
# Option 1 is the key. Whoever is wrong chooses among the others by a nominal model.
options <- sapply(seq_len(items), function(i) {
  is_right <- runif(persons) < 0.2 + 0.8 * plogis(a[i] * (theta - b[i]))
  wrong <- sapply(theta, function(x) sample(2:4, 1, prob = exp(c(0.4, 0, -0.5) * x)))
  ifelse(is_right, 1, wrong)
})
options[sample(length(options), 300)] <- NA
colnames(options) <- paste0("Item_", seq_len(items))
letters <- matrix(LETTERS[options], persons, dimnames = dimnames(options))
write.csv(data.frame(group, letters), "choices.csv", row.names = FALSE, quote = FALSE, na = "")
scored <- (options == 1) * 1

rows <- list()
keep <- function(case, ...) {
  found <- c(...)
  rows[[length(rows) + 1]] <<- data.frame(case, name = names(found), value = signif(unname(found), 7))
}
settings <- list(TOL = 1e-7, SE = TRUE, verbose = FALSE, technical = list(NCYCLES = 20000))
curves <- function(fit) {
  unlist(lapply(seq_len(items), function(i) probtrace(extract.item(fit, i), matrix(c(-1.5, 0, 1.5)))))
}

# The priors of docs/methods.md. mirt cannot estimate the test's level of an asymptote, so it is
# given the centre that those priors imply for its own estimates, until that stands still.
with_asymptotes <- function(type, common_c) {
  usual <- c(g = qlogis(0.25), u = qlogis(0.97))
  centre <- usual
  repeat {
    lines <- sprintf("(1-%d, a1, norm, 1.3, 1.2), (1-%d, d, norm, 0, 5)", items, items)
    if (common_c) lines <- c(lines, sprintf("(1, g, norm, %f, 1)", usual["g"]))
    free <- c(if (!common_c) "g", if (type == "4PL") "u")
    lines <- c(lines, sprintf("(1-%d, %s, norm, %f, 0.8)", items, free, centre[free]))
    model <- sprintf("F = 1-%d\nPRIOR = %s", items, paste(lines, collapse = ", "))
    if (common_c) model <- sprintf("%s\nCONSTRAIN = (1-%d, g)", model, items)
    fit <- do.call(mirt, c(list(scored, model, type), settings))
    logits <- qlogis(coef(fit, simplify = TRUE)$items[, free, drop = FALSE])
    implied <- (colSums(logits) / 0.64 + usual[free]) / (items / 0.64 + 1)
    if (all(abs(implied - centre[free]) < 2e-4)) return(fit)
    centre[free] <- implied
  }
}
for (case in c("3pl", "3pl common", "4pl")) {
  fit <- with_asymptotes(toupper(substr(case, 1, 3)), case == "3pl common")
  errors <- sapply(coef(fit, IRTpars = TRUE, printSE = TRUE)[seq_len(items)], function(x) x["SE", 1:3])
  if (case == "3pl common") {
    # Under a constraint, the errors that mirt prints for later items disagree with its covariance matrix.
    own <- coef(fit, simplify = TRUE)$items
    errors <- sapply(seq_len(items), function(i) {
      places <- c(grep("^a1", colnames(vcov(fit)))[i], grep("^d", colnames(vcov(fit)))[i], 3)
      x <- own[i, ]
      jacobian <- rbind(c(1, 0, 0), c(x["d"] / x["a1"]^2, -1 / x["a1"], 0), c(0, 0, x["g"] * (1 - x["g"])))
      sqrt(diag(jacobian %*% vcov(fit)[places, places] %*% t(jacobian)))
    })
  }
  keep(case, loglik = logLik(fit), k = extract.mirt(fit, "nest"), p = curves(fit), se = errors)
}

# mirt fixes the first and last option's place on θ, so the key goes last and the weakest option first.
fit <- do.call(mirt, c(list(4 - options, 1, "nominal"), settings))
slope_error <- sapply(coef(fit, printSE = TRUE)[seq_len(items)], function(x) 3 * x["SE", "a1"])
keep("nominal", loglik = logLik(fit), k = extract.mirt(fit, "nest"), p = curves(fit), se = unname(slope_error))

# mirt's scale is that of the first group, on which the second reaches beyond the usual grid.
settings$technical$theta_lim <- c(-12, 12)
settings$quadpts <- 121
for (case in c("rasch groups", "2pl groups")) {
  type <- if (case == "2pl groups") "2PL" else "Rasch"
  invariance <- c("slopes", "intercepts", "free_means", "free_var")
  fit <- do.call(multipleGroup, c(list(scored, 1, group, type, invariance = invariance), settings))
  found <- coef(fit, simplify = TRUE)
  north <- sqrt(found$north$cov[1])
  keep(case, loglik = logLik(fit), k = extract.mirt(fit, "nest"),
       gap = found$south$means[[1]] / north, ratio = sqrt(found$south$cov[1]) / north)
  if (type == "2PL") {
    # The slopes' errors on the scale of both groups together, by the delta method.
    covariance <- vcov(fit)
    mean <- found$south$means[[1]]
    spread <- sqrt((1 + found$south$cov[1]) / 2 + mean^2 / 4)
    keep(case, se = sapply(seq_len(items), function(i) {
      own <- c(2 * i - 1, grep("^MEAN", colnames(covariance)), grep("^COV", colnames(covariance)))
      gradient <- c(spread, found$north$items[i, "a1"] * c(mean, 1) / (4 * spread))
      sqrt(drop(gradient %*% covariance[own, own] %*% gradient))
    }))
  }
}
write.csv(do.call(rbind, rows), "choices.mirt.csv", row.names = FALSE, quote = FALSE)
