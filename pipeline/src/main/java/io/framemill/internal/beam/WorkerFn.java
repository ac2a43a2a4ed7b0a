package io.framemill.internal.beam;

import io.framemill.internal.plugin.OpenPlugins;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;

/** A step that keeps the process's extractors open for as long as the runner keeps it. */
public abstract class WorkerFn<I, O> extends DoFn<I, O> {
  private transient OpenPlugins.@Nullable Lease extractors;

  @Setup
  public void setUp() {
    extractors = OpenPlugins.lease();
  }

  @Teardown
  public void tearDown() {
    if (extractors != null) {
      extractors.close();
    }
  }
}
