"""The view, the steps that replace it, and the jobs whose results arrive in it. Nothing here imports Textual."""
