"""What only one lesson computes and draws: a file for each lesson that needs one."""
