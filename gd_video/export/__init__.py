"""From clips to what a lecture needs: slides, a web page, a handout, subtitles and a clip for each beat."""
