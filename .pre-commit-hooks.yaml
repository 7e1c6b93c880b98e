- id: cronx
  name: cronx check
  description: Check every schedule in the repository. cronx must be installed.
  entry: cronx check -f .
  language: system
  pass_filenames: false
