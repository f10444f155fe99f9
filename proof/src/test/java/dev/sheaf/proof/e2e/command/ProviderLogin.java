package dev.sheaf.proof.e2e.command;

import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A login that is in none of the command's jars, as a provider's is not. */
public final class ProviderLogin extends PlainLoginModule {}
