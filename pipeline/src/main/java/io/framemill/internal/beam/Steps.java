package io.framemill.internal.beam;

import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.transforms.SerializableBiFunction;
import org.apache.beam.sdk.transforms.reflect.DoFnInvokers;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;

/**
 * Steps written as lambdas. They share one DoFn class, because Beam generates code for each such
 * class at start-up.
 */
public final class Steps {
  /** Makes values of one input. */
  @FunctionalInterface
  public interface Body<I, O> extends Serializable {
    void run(I input, Consumer<O> output) throws IOException;
  }

  /** Makes values of one input and a value from elsewhere. */
  @FunctionalInterface
  public interface BodyWith<I, S, O> extends Serializable {
    void run(I input, S side, Consumer<O> output) throws IOException;
  }

  private interface Step<I, O> extends Serializable {
    void run(DoFn<I, O>.ProcessContext context) throws IOException;
  }

  private Steps() {}

  /** Has Beam generate that code now. */
  public static void generateCode() {
    DoFnInvokers.invokerFor(new StepFn<>(context -> {}));
  }

  public static <I, O> PCollection<O> map(
      String name, PCollection<I> input, Coder<O> coder, Body<I, O> body) {
    return input.apply(name, parDo(body)).setCoder(coder);
  }

  public static <I, O> ParDo.SingleOutput<I, O> parDo(Body<I, O> body) {
    return ParDo.of(new StepFn<I, O>(context -> body.run(context.element(), context::output)));
  }

  /** Deals elements to all workers, and maps them there. Each must have a key of its own. */
  public static <K, V, O> PCollection<O> spreadAndMap(
      String name,
      PCollection<KV<K, V>> input,
      boolean onCluster,
      Coder<O> coder,
      Body<KV<K, V>, O> body) {
    if (onCluster) {
      return map(name, input.apply(name + ".Spread", Redistribute.arbitrarily()), coder, body);
    }
    // The DirectRunner makes many steps of Redistribute, and starts each anew for every element.
    return map(
        name,
        input.apply(name + ".Spread", GroupByKey.create()),
        coder,
        (group, out) -> body.run(KV.of(group.getKey(), group.getValue().iterator().next()), out));
  }

  /** Waits for the one value of {@code side}, and gives nothing if there is none. */
  public static <I, S, O> PCollection<O> mapWith(
      String name,
      PCollection<I> input,
      PCollectionView<Iterable<S>> side,
      Coder<O> coder,
      BodyWith<I, S, O> body) {
    Step<I, O> step =
        context -> {
          Iterator<S> value = context.sideInput(side).iterator();
          if (value.hasNext()) {
            body.run(context.element(), value.next(), context::output);
          }
        };
    return input.apply(name, ParDo.of(new StepFn<>(step)).withSideInputs(side)).setCoder(coder);
  }

  /**
   * Waits for all of the input, which has an element for each bucket or shard at most, and maps its
   * sum; nothing, if there is none. Beam's {@code Combine} would bring more steps and DoFn classes.
   */
  public static <T, O> PCollection<O> mapSum(
      String name,
      PCollection<T> input,
      SerializableBiFunction<T, T, T> plus,
      Coder<O> coder,
      Body<T, O> body) {
    PCollection<KV<Integer, T>> keyed =
        map(
            name + ".Address",
            input,
            KvCoder.of(VarIntCoder.of(), input.getCoder()),
            (each, out) -> out.accept(KV.of(0, each)));
    return map(
        name,
        keyed.apply(name + ".Gather", GroupByKey.create()),
        coder,
        (all, out) ->
            body.run(
                StreamSupport.stream(all.getValue().spliterator(), false)
                    .reduce(plus::apply)
                    .orElseThrow(),
                out));
  }

  private static final class StepFn<I, O> extends WorkerFn<I, O> {
    private final Step<I, O> step;

    StepFn(Step<I, O> step) {
      this.step = step;
    }

    @ProcessElement
    public void process(ProcessContext context) throws IOException {
      step.run(context);
    }
  }
}
