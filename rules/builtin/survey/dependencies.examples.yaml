examples:
  - name: a missing comma
    files:
      package.json: |
        {
          "name": "shop"
          "version": "1.0.0"
        }
      index.js: require("express");
    expect:
      manifest-parses: {status: fail, at: [package.json:3]}
      imports-declared: not_assessed
  - name: an import that no manifest declares
    files:
      pyproject.toml: |
        [project]
        name = "shop"
        dependencies = ["Flask>=3", "PyYAML"]
      shop/app.py: |
        import yaml
        import requests
        from werkzeug.exceptions import NotFound
    expect:
      manifest-parses: pass
      imports-declared: {status: fail, at: [shop/app.py:2]}
      lock-in-step: not_applicable
    fields: {frameworks: [Flask]}
  - name: guarded, deferred and type-only imports, and an extra
    files:
      pyproject.toml: |
        [project]
        name = "shop"
        optional-dependencies = {images = ["Pillow"]}
      shop/app.py: |
        from typing import TYPE_CHECKING
        from PIL import Image

        try:
            import orjson
        except ImportError:
            orjson = None
        if TYPE_CHECKING:
            import numpy

        def export():
            import pandas
    expect: {imports-declared: pass}
  - name: a workspace member that leans on its sibling's dependency
    files:
      package.json: '{"private": true, "workspaces": ["packages/*"]}'
      packages/core/package.json: '{"name": "@shop/core", "dependencies": {"zod": "^4"}}'
      packages/core/index.ts: import { z } from "zod";
      packages/api/package.json: '{"name": "@shop/api", "dependencies": {"@shop/core": "workspace:*"}}'
      packages/api/index.ts: |
        import "@shop/core";
        import { z } from "zod";
    expect: {imports-declared: {status: fail, at: [packages/api/index.ts:2]}}
  - name: a lock file that was not updated
    files:
      go.mod: |
        module example.org/shop

        require (
            github.com/google/uuid v1.6.0
            github.com/lib/pq v1.10.9
        )
      go.sum: github.com/google/uuid v1.6.0 h1:x
    expect: {lock-in-step: {status: fail, at: [go.mod:5]}}
  - name: a branch is fine under a lock file, which needs no entry for the platform
    files:
      composer.json: '{"require": {"php": ">=8.2", "ext-json": "*", "shop/prices": "dev-main"}}'
      composer.lock: '{"packages": [{"name": "shop/prices"}]}'
    expect: {lock-in-step: pass, no-moving-sources: pass}
  - name: a branch with no lock file, beside a tag
    files:
      requirements.txt: |
        prices @ git+https://git.example.org/shop/prices.git@v1.4.0
        stock @ git+https://git.example.org/shop/stock.git@main
    expect: {no-moving-sources: {status: fail, at: [requirements.txt:2]}}

  - name: a deployed service with no versions at all
    files:
      requirements.txt: |
        flask
        gunicorn
      Procfile: "web: gunicorn app:app"
      app.py: |
        from flask import Flask
        app = Flask(__name__)
    expect: {versions-locked: fail}
  - name: the image is built without the lock file
    files:
      package.json: '{"private": true, "dependencies": {"fastify": "^5.0.0"}}'
      package-lock.json: '{"packages": {"node_modules/fastify": {"version": "5.1.0"}}}'
      Dockerfile: |
        FROM node:22
        COPY package.json ./
        RUN npm install
        COPY server.js ./
        CMD ["node", "server.js"]
      server.js: 'require("fastify")().listen({ port: 3000 });'
    expect: {versions-locked: fail}
  - name: an application with a version range and a snapshot
    files:
      build.gradle: |
        plugins { id 'application' }
        dependencies {
            implementation 'io.javalin:javalin:6.+'
            implementation 'org.shop:prices:2.0-SNAPSHOT'
        }
      Procfile: "web: build/install/shop/bin/shop"
    expect: {versions-locked: fail}
  - name: a library with ranges and no lock file
    files:
      composer.json: '{"name": "shop/money", "type": "library", "require": {"php": "^8.2", "psr/log": "^3.0"}}'
      src/Money.php: |
        <?php
        final class Money {}
    expect: {versions-locked: pass}
  - name: a service whose image installs from the lock file
    files:
      package.json: '{"private": true, "dependencies": {"fastify": "^5.0.0"}}'
      package-lock.json: '{"packages": {"node_modules/fastify": {"version": "5.1.0"}}}'
      Dockerfile: |
        FROM node:22
        COPY package.json package-lock.json ./
        RUN npm ci
        COPY server.ts ./
        CMD ["node", "server.ts"]
      server.ts: |
        import fastify from "fastify";
        fastify().listen({ port: 3000 });
    expect: {versions-locked: pass}
  - name: a service that installs compiled requirements
    files:
      requirements.in: bottle
      requirements.txt: bottle==0.13.2
      Dockerfile: |
        FROM python:3.13
        COPY requirements.txt app.py ./
        RUN pip install -r requirements.txt
      app.py: import bottle
    expect: {versions-locked: pass}
