apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hookline
resources: [kubernetes/nats.yaml, kubernetes/services.yaml, kubernetes/scaling.yaml]
configMapGenerator: [{ name: nats, files: [nats.conf] }]
# Name the image that you built and pushed.
images: [{ name: hookline, newName: registry.example.com/hookline, newTag: latest }]
