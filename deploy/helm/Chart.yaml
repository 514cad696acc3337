apiVersion: v2
name: rehearse
description: Tests AI agents by simulated conversations, rules and judges.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
