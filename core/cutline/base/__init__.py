"""What every layer needs: errors, notes, options, progress, threads and text."""
