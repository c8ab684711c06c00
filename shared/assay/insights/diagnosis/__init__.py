"""From verified findings to complaint categories, the instructions behind them, and a draft experiment."""
