"""Features from time, and forecasts: steps, cycles, lags and backtests."""
