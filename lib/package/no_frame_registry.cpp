// The start-up code of a static program hands its unwinding tables to libgcc, which reads all
// of them at once: a megabyte, at every start. The linker sends those two calls here instead. An
// exception then finds the tables through their index, as it does in a dynamic program.

extern "C" {
void skip_frame_registration(const void* /*tables*/, void* /*record*/) {}
void* skip_frame_deregistration(const void* /*tables*/) { return nullptr; }
}
