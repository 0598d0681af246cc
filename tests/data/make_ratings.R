# Writes the simulated ratings, and what R mirt makes of them. Run it in this folder.
suppressMessages(library(mirt))
set.seed(11)
intercepts <- matrix(c(2, 0.2, -1.6), 6, 3, byrow = TRUE) + seq(-1, 1, length.out = 6)
answers <- simdata(seq(0.8, 2, length.out = 6), intercepts, 400, itemtype = "graded") + 1
answers[sample(length(answers), 60)] <- NA
write.csv(answers, "ratings.csv", row.names = FALSE)
rows <- list()
for (model in c("grm", "gpcm", "pcm", "rsm")) {
  type <- c(grm = "graded", gpcm = "gpcm", pcm = "Rasch", rsm = "rsm")[[model]]
  fit <- mirt(answers, 1, type, TOL = 1e-8, quadpts = 121, SE = model != "rsm", verbose = FALSE, technical = list(NCYCLES = 20000))
  found <- c(loglik = extract.mirt(fit, "logLik"), aic = extract.mirt(fit, "AIC"), bic = extract.mirt(fit, "BIC"),
             variance = coef(fit, simplify = TRUE)$cov[1], p = probtrace(extract.item(fit, 1), matrix(0.5)))
  if (model != "rsm") found <- c(found, se = unname(tail(coef(fit, IRTpars = TRUE, printSE = TRUE)[[1]]["SE", ], 4)))
  if (model == "gpcm") {
    # The error that mirt prints for b1 = -d1 / a1 disagrees with its own covariance matrix, so use the matrix.
    own <- coef(fit, simplify = TRUE)$items[1, ]
    gradient <- c(own[["d1"]] / own[["a1"]]^2, -1 / own[["a1"]])
    found["se2"] <- sqrt(drop(gradient %*% vcov(fit)[1:2, 1:2] %*% gradient))
  }
  for (method in c("EAP", "ML", "WLE")) found[method] <- fscores(fit, method = method)[1]
  rows[[model]] <- data.frame(model, name = names(found), value = signif(found, 9))
}
write.csv(do.call(rbind, rows), "ratings.mirt.csv", row.names = FALSE)
