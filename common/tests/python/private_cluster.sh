#!/bin/bash
# A jump host, a login node and a one-node Slurm, all on loopback. private_cluster.py runs this as
# the first process of new network, mount, host-name and process namespaces, so the machine sees none
# of it, and all of it ends with this script: when its input ends, or after half an hour.
#
# $1 is a folder with a stand-in for NVIDIA's driver, which only jobs that ask for a GPU can see.
set -euo pipefail
[[ $$ == 1 ]] || { echo "This must run in namespaces of its own." >&2; exit 1; }
PATH=$PATH:/usr/sbin:/sbin
nvcc=$(realpath "$(command -v nvcc)")

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # Slurm's name lookups want an address other than 127.0.0.1.
mount -t tmpfs -o mode=755 tmpfs /run
mkdir -p /run/{sshd,munge} /run/site/{bin,driver,etc,log,spool,state,student,reader/.ssh,work,upper}
mount -t overlay -o lowerdir=/etc,upperdir=/run/site/upper,workdir=/run/site/work overlay /etc
cp "$1/libcuda.so.1" /run/site/driver
cd /run/site

# The student's login node has a shell, nvcc as a module, and little more.
useradd --no-log-init --home-dir /run/site/student --shell /bin/bash student
echo student:sesame | chpasswd --crypt-method SHA512
for tool in as cat env find g++ gcc ld mkdir mktemp mv rm sh sleep srun stdbuf tar timeout touch uname; do
  ln -s "$(command -v $tool)" bin/
done
echo 'echo "A greeting from .bashrc"' >student/.bashrc
cat >student/.profile <<EOF
echo "A greeting from .profile"
PATH=/run/site/bin
unset BOOK_FIRST_PATH
export CUDA_HOME=/nonexistent
module() {
  case "\$*" in
    "load cuda") PATH=\$PATH:${nvcc%/*} ;;
    "load openmpi") PATH=\$PATH:/usr/bin ;;
    *) echo "module: cannot \$*" >&2; return 1 ;;
  esac
}
EOF

# The gateway takes a key, and the login node a password. Each request for one is logged.
ssh-keygen -q -t ed25519 -N '' -f etc/host_key
ssh-keygen -q -t ed25519 -N '' -f reader/.ssh/id_ed25519
install -D -m 644 reader/.ssh/id_ed25519.pub student/.ssh/authorized_keys
chown -R student student
sed -i 's|^\(root:[^:]*:0:0:[^:]*\):[^:]*|\1:/run/site/reader|' /etc/passwd  # Where ssh looks for .ssh.
printf '#!/bin/sh\necho "$1" >>/run/site/log/prompts\necho sesame\n' >etc/askpass
echo "* $(cat etc/host_key.pub)" >reader/.ssh/known_hosts
cat >reader/.ssh/config <<'EOF'
Host gateway
  HostName 127.0.0.1
Host cluster shared
  HostName 127.0.0.2
  ProxyJump gateway
Host shared
  ControlMaster auto
  ControlPath ~/.ssh/control-%C
  ControlPersist 1m
Host down
  HostName 127.0.0.1
  Port 9
Host *
  User student
EOF
sshd=(/usr/sbin/sshd -f /dev/null -h /run/site/etc/host_key -E /run/site/log/sshd -o PidFile=none)
"${sshd[@]}" -o ListenAddress=127.0.0.1 -o AuthenticationMethods=publickey
"${sshd[@]}" -o ListenAddress=127.0.0.2 -o AuthenticationMethods=password

mknod etc/gpu0 c 1 3
cat >etc/task_prolog <<'EOF'
#!/bin/sh
[ -z "$SLURM_STEP_GPUS" ] || echo export LD_LIBRARY_PATH=/run/site/driver
[ ! -e /run/site/capability ] || echo "export FAKE_CAPABILITY=$(/bin/cat /run/site/capability)"
EOF
chmod +x etc/askpass etc/task_prolog
mkdir -p /etc/slurm
rm -rf /etc/slurm/*
echo 'Name=gpu File=/run/site/etc/gpu0' >/etc/slurm/gres.conf
cat >/etc/slurm/slurm.conf <<'EOF'
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog=/run/site/etc/task_prolog
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
GresTypes=gpu
StateSaveLocation=/run/site/state
SlurmdSpoolDir=/run/site/spool
SlurmctldLogFile=/run/site/log/slurmctld
SlurmdLogFile=/run/site/log/slurmd
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 Gres=gpu:1
PartitionName=gpu Nodes=localhost Default=YES
EOF
(umask 077; head -c 128 /dev/urandom >etc/munge.key)
munged --key-file=/run/site/etc/munge.key --log-file=/run/site/log/munged --seed-file=/run/site/etc/munge.seed \
  --force >&2
slurmctld >&2
slurmd >&2
for _ in {1..300}; do
  [[ $(sinfo --noheader --format=%t 2>&1) == idle ]] && echo ready && break
  sleep 0.1
done
exec >&-
timeout --foreground 1800 cat >/dev/null || true  # While it waits, bash reaps orphans.
