<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sheaf</groupId>
    <artifactId>sheaf-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>sheaf-proof</artifactId>
  <description>Checkers, simulation, fuzzing and fault tests; not shipped</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- See ClassArchive. -->
    <class.archive/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sheaf</groupId>
      <artifactId>sheaf-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sheaf</groupId>
      <artifactId>sheaf-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sheaf</groupId>
      <artifactId>sheaf-examples</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- For its temporary PostgreSQL, and the outbox with what that needs. -->
    <dependency>
      <groupId>dev.sheaf</groupId>
      <artifactId>sheaf-bench</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-suite</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sheaf</groupId>
      <artifactId>sheaf-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sheaf</groupId>
      <artifactId>sheaf-cli</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-sdk-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-kafka</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The simulation runs for long enough to repay the optimising compiler. -->
          <argLine>-XX:+UseParallelGC</argLine>
          <properties>
            <configurationParameters>
              junit.jupiter.execution.parallel.enabled=true
              junit.jupiter.execution.parallel.mode.classes.default=concurrent
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Each JVM has its own broker. Three keep two cores busy, and more would starve some. -->
          <forkCount>3</forkCount>
          <reuseForks>true</reuseForks>
          <!-- The fault tests take longest. This order starts them early, and leaves methods alone. -->
          <runOrder>reversealphabetical</runOrder>
          <properties>
            <configurationParameters>junit.jupiter.testmethod.order.default=</configurationParameters>
          </properties>
          <excludes>
            <!-- ShortSetIT runs the other fault tests. Failsafe takes no negation in a pattern. -->
            <exclude>%regex[.*/faults/([^S]|S[^h]).*]</exclude>
            <exclude>**/*$*</exclude>
          </excludes>
          <!-- This module has no jar. -->
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <systemPropertyVariables>
            <sheaf.root>${maven.multiModuleProjectDirectory}</sheaf.root>
            <sheaf.archive>${class.archive}</sheaf.archive>
            <sheaf.fork>-${surefire.forkNumber}</sheaf.fork>
            <sheaf.version>${project.version}</sheaf.version>
            <sheaf.repository>${settings.localRepository}</sheaf.repository>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>class-archive</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <class.archive>${project.build.directory}/classes.jsa</class.archive>
      </properties>
    </profile>
  </profiles>
</project>
