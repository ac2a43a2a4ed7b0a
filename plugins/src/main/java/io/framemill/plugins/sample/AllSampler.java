package io.framemill.plugins.sample;

import com.google.auto.service.AutoService;
import io.framemill.plugins.BuiltIn;
import io.framemill.spi.Arguments;
import io.framemill.spi.Plan;
import io.framemill.spi.Sampler;
import io.framemill.spi.SamplerFactory;

/** The {@code all} sampler. */
@AutoService(SamplerFactory.class)
public final class AllSampler extends BuiltIn implements SamplerFactory {
  public AllSampler() {
    super("all", "One clip of every frame.");
  }

  @Override
  public Sampler create(Arguments arguments) {
    return (video, random) -> Plan.of(Indices.all(video));
  }
}
