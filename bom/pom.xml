<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of Kafka and Jackson would replace the application's. -->
  <groupId>dev.sheaf</groupId>
  <artifactId>sheaf-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Sheaf BOM</name>
  <description>Gives all of Sheaf's libraries one version</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.sheaf</groupId>
        <artifactId>sheaf-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sheaf</groupId>
        <artifactId>sheaf-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sheaf</groupId>
        <artifactId>sheaf-protocol</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sheaf</groupId>
        <artifactId>sheaf-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sheaf</groupId>
        <artifactId>sheaf-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sheaf</groupId>
        <artifactId>sheaf-worker</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- "mvn spotless:apply" needs every module to know the plugin. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
