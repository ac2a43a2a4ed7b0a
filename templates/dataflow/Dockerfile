# Two images, built by ./images: the Flex Template's launcher, and the worker for CPU and GPU jobs.
ARG BEAM_VERSION
ARG LAUNCHER_TAG

FROM gcr.io/dataflow-templates-base/java17-template-launcher-base:${LAUNCHER_TAG} AS launcher
# The launcher stages these jars for the workers, so the worker image holds none of them.
COPY lib/ /template/lib/
ENV FLEX_TEMPLATE_JAVA_MAIN_CLASS=io.framemill.templates.FlexTemplate
ENV FLEX_TEMPLATE_JAVA_CLASSPATH=/template/lib/*
ENTRYPOINT ["/opt/google/dataflow/java_template_launcher"]

# The base image's distribution has a dav1d before 1.4, which passes damaged videos.
FROM mambaorg/micromamba:2.0.5 AS dav1d
RUN micromamba create -y -p /tmp/dav1d -c conda-forge --no-deps dav1d=1.5.3 \
 && cp -L /tmp/dav1d/lib/libdav1d.so.7 /tmp/libdav1d.so.7

FROM apache/beam_java17_sdk:${BEAM_VERSION} AS worker
COPY --from=dav1d /tmp/libdav1d.so.7 /opt/dav1d/
ENV FRAMEMILL_DAV1D=/opt/dav1d/libdav1d.so.7
# Dataflow mounts the driver here. FFmpeg opens it at run time, and needs no CUDA toolkit.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
ENV NVIDIA_DRIVER_CAPABILITIES=compute,video,utility
ENV OPENBLAS_NUM_THREADS=1
# A worker has many threads, and each of glibc's arenas keeps the memory that it once needed.
ENV MALLOC_ARENA_MAX=4
# What the bundled FFmpeg and OpenCV link against, and what the javacv decoder needs.
# ALSA's own package has another name in each distribution.
RUN apt-get update \
 && apt-get install -y --no-install-recommends libudev1 libstdc++6 \
      libxcb1 libxcb-shm0 libpulse0 libasound2-dev \
 && rm -rf /var/lib/apt/lists/*
# A base image in which the native libraries or dav1d do not load fails here, and not in a job.
RUN --mount=type=bind,source=lib,target=/tmp/lib \
    doctor() { java -Dorg.bytedeco.javacpp.cachedir=/tmp/natives -cp '/tmp/lib/*' io.framemill.Main doctor; } \
 && doctor && doctor | grep -q 'av1: dav1d' \
 && rm -r /tmp/natives
ENTRYPOINT ["/opt/apache/beam/boot"]
