"""The whole config, the plan, what each result was made from, how a job starts, and the terminal."""
