// Asks the driver what backend.py asks it, on a machine that may have no Python. Prints the GPU's
// compute capability, the newest CUDA that the driver supports and the GPU's name, or why it
// cannot.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr int kCapabilityMajor = 75, kCapabilityMinor = 76;  // Values of CUdevice_attribute.
constexpr int kNoDevice = 100;                               // A CUresult.

template <typename... Arguments>
void call(void* driver, const char* name, Arguments... arguments) {
  const int status = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...);
  if (status == 0) return;
  if (status == kNoDevice) {
    std::puts("the NVIDIA driver sees no GPU");
  } else {
    std::printf("the NVIDIA driver answers %s with error %d\n", name, status);
  }
  std::exit(EXIT_FAILURE);
}

}  // namespace

int main() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver) {
    std::puts("no NVIDIA driver was found");
    return EXIT_FAILURE;
  }
  int version = 0, device = 0, major = 0, minor = 0;
  char name[256] = "";
  call(driver, "cuInit", 0U);
  call(driver, "cuDriverGetVersion", &version);
  call(driver, "cuDeviceGet", &device, 0);
  call(driver, "cuDeviceGetName", name, static_cast<int>(sizeof name), device);
  call(driver, "cuDeviceGetAttribute", &major, kCapabilityMajor, device);
  call(driver, "cuDeviceGetAttribute", &minor, kCapabilityMinor, device);
  std::printf("%d%d %d %s\n", major, minor, version, name);
}
