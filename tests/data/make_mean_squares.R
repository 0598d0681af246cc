# Writes mean_squares.mirt.csv: infit and outfit under the Rasch fit, at the ML estimates of θ.
library(mirt)
of_file <- function(file) {
  x <- na.omit(read.csv(file))
  fit <- mirt(x, 1, "Rasch", TOL = 1e-7, verbose = FALSE)
  theta <- fscores(fit, method = "ML")
  # The same parameters, without the persons whose score is extreme.
  kept <- is.finite(theta[, 1])
  fixed <- mirt(x[kept, ], 1, "Rasch", pars = mod2values(fit), TOL = NaN, verbose = FALSE)
  found <- itemfit(fixed, "infit", Theta = theta[kept, , drop = FALSE])
  data.frame(file, item = found$item, infit = round(found$infit, 4), outfit = round(found$outfit, 4))
}
write.csv(rbind(of_file("pilot.csv"), of_file("ratings.csv")), "mean_squares.mirt.csv", row.names = FALSE)
