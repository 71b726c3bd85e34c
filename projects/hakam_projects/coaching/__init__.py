"""What a lead does to raise a team's quality: training, checks, pilots, rules, and sending work back."""
