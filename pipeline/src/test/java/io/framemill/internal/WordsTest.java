package io.framemill.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void anUntrustedCertificateHasItsWayOut() {
    IOException refusal =
        new IOException(
            "https://host/a.mp4: PKIX path building failed:"
                + " sun.security.provider.certpath.SunCertPathBuilderException: unable to find"
                + " valid certification path to requested target");
    assertThat(Words.cause(refusal))
        .startsWith("https://host/a.mp4: Java does not trust")
        .endsWith("trustStore=FILE");
  }
}
