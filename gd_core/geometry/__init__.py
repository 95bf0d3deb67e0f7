"""Where things go: windows, ticks, sampling, clipping, contours and room for labels."""
