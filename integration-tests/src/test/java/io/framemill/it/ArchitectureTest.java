package io.framemill.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.framemill.UsageException;
import io.framemill.internal.isolate.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.framemill");
  private static final List<String> PUBLIC_PACKAGES =
      List.of("io.framemill", "io.framemill.scores", "io.framemill.spi");

  @Test
  void theSpiNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage("io.framemill.spi")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("io.framemill.spi", "java..", "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void builtInPluginsUseTheDoorThatStrangersDo() {
    noClasses()
        .that()
        .resideInAPackage("io.framemill.plugins..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.framemill", "io.framemill.internal..", "org.apache.beam..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackage("io.framemill.plugins..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.framemill.plugins..", "org.bytedeco..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheTransformsAndTheCommandLineKnowBeam() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.framemill",
            "io.framemill.internal.beam",
            "io.framemill.internal.cli",
            "io.framemill.templates")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.beam..")
        .check(PRODUCT);
    noClasses()
        .that()
        .haveSimpleNameStartingWith("Clip")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.beam..")
        .check(PRODUCT);
  }

  /** Every package throws {@code UsageException}, which is public and itself needs only the JDK. */
  @Test
  void noPackagesDependOnEachOther() {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            DescribedPredicate.alwaysTrue(),
            JavaClass.Predicates.equivalentTo(UsageException.class))
        .check(PRODUCT);
  }

  @Test
  void onlyTheCommandLineReadsFlagsAndOnlyReadersOfClipsRunTasks() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.framemill.internal.cli", "io.framemill.internal.flags", "io.framemill.templates")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackages("..reader", "..annotate", "..isolate")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Supervisor.class)
        .check(PRODUCT);
  }

  @Test
  void aShardFormatKnowsNoEncoding() {
    noClasses()
        .that()
        .resideInAnyPackage("..shard", "..row")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..encoding")
        .check(PRODUCT);
  }

  /** Programs may rely on a line of the file, so none is to change unnoticed. */
  @Test
  void thePublicApiIsTheRecordedOne() throws IOException {
    List<String> members = new ArrayList<>();
    for (JavaClass type : PRODUCT) {
      if (PUBLIC_PACKAGES.contains(type.getPackageName()) && isVisible(type)) {
        Class<?> real = type.reflect();
        members.add(real.toGenericString());
        Stream.of(real.getConstructors(), real.getDeclaredMethods())
            .flatMap(Arrays::stream)
            .filter(
                member ->
                    java.lang.reflect.Modifier.isPublic(member.getModifiers())
                        && !member.isSynthetic())
            .forEach(member -> members.add(member.toGenericString()));
        Arrays.stream(real.getFields())
            .filter(field -> field.getDeclaringClass() == real)
            .forEach(field -> members.add(field.toGenericString()));
      }
    }
    assertThat(members).noneMatch(member -> member.contains(".internal."));
    // Newer JDKs spell these two modifiers out, and older ones do not.
    List<String> lines =
        members.stream()
            .map(
                member ->
                    member.replaceAll(
                        "(non-)?sealed"
                            + " |java\\.(lang|util|io)\\.|io\\.framemill\\.|org\\.apache\\.beam\\.sdk\\.",
                        ""))
            .sorted()
            .toList();
    Path fresh = Files.write(Path.of("target/public-api.txt"), lines);
    assertThat(Path.of("src/test/resources/public-api.txt"))
        .as("after an addition, copy %s over it", fresh.toAbsolutePath())
        .hasSameTextualContentAs(fresh);
  }

  private static boolean isVisible(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
  }
}
