// Solves one board on the daemon at the given address, through generated stubs.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/protobuf/proto"
	puzzlev1 "puzzled/puzzle/v1"
)

// Debian's gRPC comes with a codec that is older than its generated messages.
type codec struct{}

func (codec) Name() string                       { return "proto" }
func (codec) Marshal(m any) ([]byte, error)      { return proto.Marshal(m.(proto.Message)) }
func (codec) Unmarshal(data []byte, m any) error { return proto.Unmarshal(data, m.(proto.Message)) }

func main() {
	encoding.RegisterCodec(codec{})
	connection, err := grpc.Dial(os.Args[1], grpc.WithInsecure())
	if err != nil {
		log.Fatal(err)
	}
	board := &puzzlev1.Instance{Puzzle: &puzzlev1.Instance_Snakes{Snakes: &puzzlev1.Snakes{}}}
	client := puzzlev1.NewSolverServiceClient(connection)
	response, err := client.Solve(context.Background(), &puzzlev1.SolveRequest{Instance: board})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(response.Result.Answer)
}
