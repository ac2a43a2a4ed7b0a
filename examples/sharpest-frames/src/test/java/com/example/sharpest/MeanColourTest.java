package com.example.sharpest;

import io.framemill.spi.ExtractorFactory;
import io.framemill.spi.testing.ExtractorContract;

class MeanColourTest extends ExtractorContract {
  @Override
  protected ExtractorFactory factory() {
    return new MeanColour();
  }
}
