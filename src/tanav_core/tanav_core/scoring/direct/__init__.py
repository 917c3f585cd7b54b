"""The direct model of Ishihara and Takahashi (2023), trained as their paper says."""
