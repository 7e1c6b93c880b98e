target_sources(cronx PRIVATE
  explain.cpp
  explain_days.cpp
  explain_times.cpp
  make.cpp
  read_days.cpp
  read_phrase.cpp
  read_repetition.cpp
  read_times.cpp
  resolve_days.cpp
  resolve_times.cpp
  words.cpp
)
