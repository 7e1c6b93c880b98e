add_test_program(runner
  store_directory_test.cpp
  store_record_test.cpp
  store_redis_test.cpp
  store_test.cpp
)
