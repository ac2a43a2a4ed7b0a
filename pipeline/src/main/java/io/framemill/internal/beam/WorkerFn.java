package io.framemill.internal.beam;

import io.framemill.internal.plugin.OpenExtractors;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;

/** A step that keeps the process's extractors open for as long as the runner keeps it. */
public abstract class WorkerFn<I, O> extends DoFn<I, O> {
  private transient OpenExtractors.@Nullable Lease extractors;

  @Setup
  public void setUp() {
    extractors = OpenExtractors.lease();
  }

  @Teardown
  public void tearDown() {
    if (extractors != null) {
      extractors.close();
    }
  }
}
