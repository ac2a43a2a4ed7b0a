package io.framemill.internal.annotate;

import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.dataset.Descriptor;
import io.framemill.internal.dataset.Turns;
import io.framemill.internal.plan.JobSpec;
import java.io.IOException;

/**
 * A finished dataset that one command adds columns to. It takes its turn only when it has something
 * to write.
 */
public final class OpenDataset {
  final Dataset dataset;
  final Descriptor descriptor;
  final Turns turns;
  final Targets targets;
  private final long turn;

  public OpenDataset(Dataset dataset, boolean overwrite) throws IOException {
    this.dataset = dataset;
    turns = new Turns(dataset, JobSpec.newRunName());
    // First, so that it is refused if a run starts while it reads.
    turn = turns.latest().number() + 1;
    descriptor = dataset.complete();
    targets = new Targets(dataset, overwrite);
  }

  void takeTurn() throws IOException {
    turns.take(turn);
  }

  void startWriting() throws IOException {
    takeTurn();
    targets.create();
  }
}
