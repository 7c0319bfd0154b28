# GPU support. Only CUDA's headers are used here; its libraries are opened at run time.
GPU_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CFLAGS)

# For the plugin and iotimes-dump, with and without the tracer.
noinst_LTLIBRARIES += libiot-staging.la
libiot_staging_la_CPPFLAGS = $(GPU_CPPFLAGS)
libiot_staging_la_SOURCES = \
	src/gpu/device.h src/gpu/error.h src/gpu/staging.h \
	src/gpu/box.c src/gpu/box.h \
	src/gpu/library.c src/gpu/library.h
if HAVE_CUDA
libiot_staging_la_SOURCES += src/gpu/device.c src/gpu/driver.c src/gpu/driver.h src/gpu/staging.c \
	src/core/heap.c
else
libiot_staging_la_SOURCES += src/gpu/staging_absent.c
endif

include_HEADERS += include/iotimes_gpu.h
noinst_HEADERS += src/gpu/gpu.h src/gpu/injection.h

if ENABLED
libiot_core_la_CPPFLAGS += $(CUDA_CFLAGS) -DIOT_CUDA_PREFIX='"$(CUDA_PREFIX)"'
libiot_core_la_SOURCES += src/gpu/counters.c src/gpu/counters.h src/profile/gpu.c
if HAVE_CUDA
libiot_core_la_SOURCES += \
	src/gpu/driver.c src/gpu/hooks.c src/gpu/library.c \
	src/gpu/describe.c src/gpu/describe.h \
	src/gpu/records.c src/gpu/records.h \
	src/gpu/session.c src/gpu/session.h

if HAVE_PRELOAD
pkglib_LTLIBRARIES += gpu.la
gpu_la_SOURCES = src/gpu/injection.c
gpu_la_LDFLAGS = -module -avoid-version -shared
gpu_la_LIBADD = libiotimes.la
endif
else
libiot_core_la_SOURCES += src/gpu/hooks_absent.c
endif
endif
