# Needs Kubernetes 1.30 or later for the `sleep` hook, the image from deploy/Dockerfile, and a token:
#   kubectl create secret generic puzzled --from-file=token
apiVersion: apps/v1
kind: Deployment
metadata:
  name: puzzled
spec:
  replicas: 3
  selector:
    matchLabels: { app: puzzled }
  template:
    metadata:
      labels: { app: puzzled }
    spec:
      # Longer than the pause below and the daemon's own drain time.
      terminationGracePeriodSeconds: 20
      containers:
        - name: puzzled
          image: puzzled:0.1.0
          env:
            - { name: PUZZLED_TOKEN_FILE, value: /run/puzzled/token }
            - { name: PUZZLED_JOBS, value: "2" }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9464 }
          readinessProbe:
            # With --tls-cert, use `httpGet: { path: /healthz, port: grpc, scheme: HTTPS }` in both.
            grpc: { port: 50051 }
            periodSeconds: 2
          livenessProbe:
            grpc: { port: 50051 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # A daemon stops accepting connections at SIGTERM, so let the Service stop sending to it first.
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: "2", memory: 1Gi }
            # The daemon's own limits shrink to fit this one.
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
          volumeMounts:
            - { name: token, mountPath: /run/puzzled, readOnly: true }
      # A Service named puzzled would otherwise set PUZZLED_* variables of its own.
      enableServiceLinks: false
      volumes:
        - name: token
          secret: { secretName: puzzled }
---
apiVersion: v1
kind: Service
metadata:
  name: puzzled
spec:
  selector: { app: puzzled }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c }
