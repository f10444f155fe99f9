package dev.sheaf.oldest;

import org.junit.platform.suite.api.ExcludeClassNamePatterns;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/** The tests of the libraries' own modules, once more. */
@Suite
@SelectPackages({"dev.sheaf.protocol", "dev.sheaf.client", "dev.sheaf.worker", "dev.sheaf.testkit"})
// Its validator of JSON schemas needs a later Jackson.
@ExcludeClassNamePatterns(".*\\.ConfigSchemaTest")
class UnitTestsIT {}
